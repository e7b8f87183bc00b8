// A third of a second in compiled JavaScript.
function countPrimes(limit) {
	let count = 0;
	for (let number = 2; number < limit; number++) {
		let divisor = 2;
		while (divisor * divisor <= number && number % divisor) divisor++;
		if (divisor * divisor > number) count++;
	}
	return count;
}

while (process.cpuUsage().user < 350000) process.exitCode = countPrimes(50000) === 5133 ? 0 : 1;
