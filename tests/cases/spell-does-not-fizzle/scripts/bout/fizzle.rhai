const HOOK_ORDER = "last";

// A spell whose target has left the field does nothing.
fn before_play(event) {
    if event.target != () && event.target.zone.name != "field" { cancel(event); }
}
