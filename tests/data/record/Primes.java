/** Half a second in compiled Java. */
public class Primes {
	static boolean isPrime(int number) {
		for (int divisor = 2; divisor * divisor <= number; divisor++)
			if (number % divisor == 0)
				return false;
		return true;
	}

	static int countPrimes(int limit) {
		int count = 0;
		for (int number = 2; number < limit; number++)
			count += isPrime(number) ? 1 : 0;
		return count;
	}

	public static void main(String[] arguments) {
		for (long end = System.nanoTime() + 500_000_000L; System.nanoTime() < end;)
			if (countPrimes(50_000) != 5133)
				System.exit(1);
	}
}
