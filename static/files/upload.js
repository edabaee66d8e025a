// A file is sent as soon as it is chosen or dropped.
import { find } from "../js/dom.js";

const form = find(".drop");
const input = form.elements.file;

function send() {
  const [file] = input.files;
  if (!file) return;
  const tooLarge = file.size > Number(form.dataset.mostBytes);
  Object.assign(find("#problem"), { hidden: !tooLarge, textContent: form.dataset.tooLarge });
  find(".waiting", form).hidden = tooLarge;
  if (!tooLarge) form.requestSubmit();
}

input.addEventListener("change", send);

// Anywhere on the page, or a near miss would make the browser open the file itself.
document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  form.classList.add("over");
});
document.addEventListener("dragleave", () => form.classList.remove("over"));
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  form.classList.remove("over");
  const first = new DataTransfer();
  first.items.add(event.dataTransfer.files[0]);
  input.files = first.files;
  send();
});

// After Back, the same file can be chosen again.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  input.value = "";
  find(".waiting", form).hidden = true;
});
