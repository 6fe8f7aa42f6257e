repeat 4:
    row
row ~ [bw]{4}
