// Shows the lobby, or the table that the address names.

import { showNotices } from "./dom.js";
import { openLobby } from "./lobby.js";
import { openTable } from "./table.js";

let page = new AbortController();

function route() {
  page.abort();
  page = new AbortController();
  showNotices([]);
  const id = /^#\/table\/([a-z0-9_-]+)$/.exec(location.hash)?.[1];
  if (id) openTable(id, page.signal);
  else openLobby(page.signal);
}

document.body.classList.toggle("colour-blind", Boolean(localStorage.getItem("colour-blind")));
addEventListener("hashchange", route);
route();
