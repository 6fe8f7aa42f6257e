n
repeat n:
    x y

3 <= n <= 1000
-100.0 <= x, y <= 100.0
decimals(x) <= 3, decimals(y) <= 3
distinct(x, y)
