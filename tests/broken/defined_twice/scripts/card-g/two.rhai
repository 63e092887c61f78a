fn score(seat) { 2 }
