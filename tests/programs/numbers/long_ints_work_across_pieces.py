# no gcstress
# A pass over more than 65,536 limbs is made in pieces. These sizes end on and around their edges.
for limbs in (65535, 65536, 65537, 131072, 140000):
    ones = (1 << 64 * limbs) - 1
    for number in (ones, ones // 0xFEDCBA987 ^ 1 << 64 * limbs - 1):
        for limb in (3, 10**19, (1 << 64) - 1):
            quotient, remainder = divmod(number, limb)
            assert quotient * limb + remainder == number and number % limb == remainder
            print(remainder, quotient % 1000003, number * limb % 1000003)
