n
a[n]

1 <= n <= 300,000
-10^9 <= a <= 10^9

group small:
    n <= 1000
group gains:
    a >= 1
