//! Type hints. Python evaluates them immediately, except on the releases that defer annotations.

use ruff_python_ast as ast;

use super::Compiler;
use crate::snippet::interpreter::halt::Result;
use crate::snippet::interpreter::syntax::Annotation;

impl Compiler<'_, '_> {
    /// Returns `None` if the annotation is never evaluated.
    pub(super) fn annotation(&mut self, node: &ast::Expr) -> Result<Option<Annotation>> {
        if self.vm.rules().defers_annotations {
            self.unreachable(|compiler| compiler.hint(node))?;
            return Ok(None);
        }
        self.hint(node).map(Some)
    }

    fn hint(&mut self, node: &ast::Expr) -> Result<Annotation> {
        self.nested(|compiler| match node {
            ast::Expr::Subscript(generic) => {
                let class = compiler.expression(&generic.value)?;
                let items = match &*generic.slice {
                    ast::Expr::Tuple(several) => &several.elts[..],
                    one => std::slice::from_ref(one),
                };
                let types = items.iter().filter(|it| !it.is_ellipsis_literal_expr());
                let arguments = types.map(|it| compiler.hint(it)).collect::<Result<_>>()?;
                Ok(Annotation::Generic { class, arguments })
            }
            ast::Expr::BinOp(union) if union.op == ast::Operator::BitOr => Ok(Annotation::Union {
                left: Box::new(compiler.hint(&union.left)?),
                right: Box::new(compiler.hint(&union.right)?),
            }),
            plain => compiler.expression(plain).map(Annotation::Plain),
        })
    }
}
