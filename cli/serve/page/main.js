// Shows the lobby, or the table that the address names.

import { OWNERS_TOKEN } from "./api.js";
import { recall, remember, showNotices } from "./dom.js";
import { openLobby } from "./lobby.js";
import { Table } from "./table.js";

let page = new AbortController();

function route() {
  page.abort();
  page = new AbortController();
  showNotices([]);
  // A token is in the part of the address that a browser sends to no server.
  const [, given] = /^#token=(\w+)$/.exec(location.hash) ?? [];
  const owners = given ?? recall(OWNERS_TOKEN) ?? history.state;
  if (owners) {
    remember(OWNERS_TOKEN, owners);
    // It leaves the address bar, from where it could be copied to a friend or seen on a shared screen. The tab's
    // history keeps it through a reload where site data is blocked.
    history.replaceState(owners, "", given ? "#/" : location.href);
  }
  const [, id, token] = /^#\/table\/([a-z0-9_-]+)(?:\/(\w+))?$/.exec(location.hash) ?? [];
  if (id) new Table({ id, token }, page.signal).open();
  else openLobby(page.signal);
}

document.body.classList.toggle("colour-blind", Boolean(recall("colour-blind")));
addEventListener("hashchange", route);
route();
