let count = 0;
