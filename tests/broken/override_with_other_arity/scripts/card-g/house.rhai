fn picker() { first(seats()) }
