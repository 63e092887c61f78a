fn any(cards) { true }
