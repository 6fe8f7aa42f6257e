repeat until "0 0":
    a m

0 <= a < m <= 2^64
gcd(a, m) = 1
count(a) <= 500
