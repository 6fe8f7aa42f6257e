h w
repeat h:
    row

1 <= h, w <= 1000
row ~ [.#SG]{w}
count(row, "S") = 1, count(row, "G") = 1
