n k
a[n]

2 <= n <= 10                # guessed
1 <= k <= n                 # guessed
1 <= a <= 10                # guessed
