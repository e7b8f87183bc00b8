// Of the work, three parts are under heavy and one under light. Its argument is how many milliseconds it takes.
function spin(turns) {
	let value = 1;
	for (let i = 0; i < turns; i++) value = (Math.imul(value, 48271) + (value >>> 7)) | 0;
	return value;
}

function heavy() {
	return spin(3000000) + 1;
}

function light() {
	return spin(1000000) + 1;
}

console.log(process.pid);
while (process.cpuUsage().user < 1000 * process.argv[2]) process.exitCode = heavy() + light() === 0.5 ? 1 : 0;
