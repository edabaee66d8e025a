// The preview follows the columns as they are chosen.
import { find, on } from "../js/dom.js";

let asking;

on("change", ".column-roles select", async (event, select) => {
  const fields = new URLSearchParams(new FormData(select.form));
  fields.delete("csrfmiddlewaretoken");
  const address = `${location.pathname}?${fields}`;
  history.replaceState(null, "", address);

  asking?.abort();
  const { signal } = (asking = new AbortController());
  find("#sample").ariaBusy = "true";
  try {
    const reply = await fetch(address, { signal });
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    if (!find("#remarks", page)) return location.reload();
    for (const part of ["#remarks", "#sample"]) {
      find(part).replaceChildren(...(find(part, page)?.childNodes ?? []));
    }
    find("#sample").ariaBusy = "false";
  } catch (error) {
    if (!signal.aborted) throw error;
  }
});

on("change", ".reading :is(#list, #sheet)", (event, select) => select.form.requestSubmit());
