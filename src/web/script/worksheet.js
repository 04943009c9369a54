// The worksheet's buttons. Each changes the link, so a chosen sheet can be kept or sent.

import { onPress } from "./actions.js";
import { edit, query } from "./address.js";
import { printPage, saveAnswer } from "./share.js";

const pickedLessons = () => all("#picks :checked").map((box) => box.getAttribute("value"));

onPress("#picks input", () => edit({ pick: [pickedLessons().join(",")] }));
onPress("#toggle-picks", () => edit({ pick: pickedLessons().length > 0 ? [""] : [] }));
onPress("#toggle-answers", () => edit({ answers: query().has("answers") ? [] : ["yes"] }));
onPress("#next-version", () => edit({ variant: [String((Number(query().get("variant")) || 0) + 1)] }));
onPress("#save-key", () => saveAnswer("answer-key", "answers.jsonl", "application/jsonl"));
onPress("#print", printPage);
