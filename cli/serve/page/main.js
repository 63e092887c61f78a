// Shows the lobby, or the table that the address names.

import { recall, showNotices } from "./dom.js";
import { openLobby } from "./lobby.js";
import { Table } from "./table.js";

let page = new AbortController();

function route() {
  page.abort();
  page = new AbortController();
  showNotices([]);
  // A token is in the part of the address that a browser sends to no server.
  const [, id, token] = /^#\/table\/([a-z0-9_-]+)(?:\/(\w+))?$/.exec(location.hash) ?? [];
  if (id) new Table({ id, token }, page.signal).open();
  else openLobby(page.signal);
}

document.body.classList.toggle("colour-blind", Boolean(recall("colour-blind")));
addEventListener("hashchange", route);
route();
