/* Counts twin primes and Goldbach pairs, slowly, so that gprof has something to measure. */
#include <stdbool.h>
#include <stdio.h>

static bool is_prime(unsigned number)
{
	for (unsigned divisor = 2; divisor * divisor <= number; divisor++)
		if (number % divisor == 0)
			return false;
	return number > 1;
}

static unsigned count_twins(unsigned limit)
{
	unsigned count = 0;
	for (unsigned number = 3; number + 2 < limit; number += 2)
		count += is_prime(number) && is_prime(number + 2);
	return count;
}

static unsigned count_goldbach_pairs(unsigned sum)
{
	unsigned count = 0;
	for (unsigned number = 3; number <= sum / 2; number += 2)
		count += is_prime(number) && is_prime(sum - number);
	return count;
}

int main(void)
{
	printf("%u twin primes below 3,000,000\n", count_twins(3000000));
	printf("%u pairs of primes add up to 3,000,000\n", count_goldbach_pairs(3000000));
	return 0;
}
