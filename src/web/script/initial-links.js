// The link that each tab shows at first.

/** @type {Record<string, string>} */
export const INITIAL_LINKS = {
  text: "text=h%C3%A9llo",
  code: "code=a+%3D+'hi+there'%0Ab+%3D+'hi+there'%0Aprint(a+is+b)",
  lesson: "lesson=contents",
  write: "lesson=write",
};
