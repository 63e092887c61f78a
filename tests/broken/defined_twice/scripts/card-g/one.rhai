fn score(seat) { 1 }
