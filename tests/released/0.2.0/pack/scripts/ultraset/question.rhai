fn ask_for_set(seat) {
    choose_group(seat, table(), set_size(), "is_set", "Find an ultraset")
}
