fn sum(a, b) { a + b }
