/* exported Weighing */

/**
 * Which samples count.
 * @typedef {object} Choice
 * @property {number} measure
 * @property {Interval | null} range
 * @property {Interval | "rest" | null} versus what the range is compared with
 * @property {number[]} threads none stands for all
 */

/** What each stack weighs under a choice of samples. Comparing two times makes it a differential. */
class Weighing {
	/** @param {Profile} profile @param {Settings} settings @param {Choice} choice */
	constructor(profile, settings, choice) {
		const { samples } = profile;
		const { measure, range, versus, threads } = choice;
		this.samples = samples;
		this.choice = choice;
		/** @type {Float64Array | null} */
		this.sourceWeights = null;
		/** By lane and stack. */
		this.weights = profile.stacks.weights;
		this.columns = profile.columns;
		this.unit = samples?.measures[measure].unit ?? profile.unit;
		/** By column, the weight that counts as 100%. */
		this.wholes = profile.stacks.total.map((lane, column) => Math.max(lane[0], column ? 0 : settings.total));
		/** --negate says that the profiles were given the other way round. */
		this.after = profile.columns > 1 && settings.negate ? 1 : 0;
		this.before = 1 - this.after;
		this.titles = this.after ? ["Before", "After"] : ["After", "Before"];

		if (samples && (measure || range || threads.length)) {
			this.weights = [samples.addUp(new Float64Array(samples.tree.count), samples.node, measure, range, threads)];
			this.wholes = [sumOf(this.weights[0])];
			if (range && versus) this.compare(samples, range, versus);
		}
		this.isDiff = this.columns > 1;
	}

	/** That of the first column. @param {Samples} samples */
	bySourceStack(samples) {
		const { measure, range, threads } = this.choice;
		const make = () => samples.addUp(new Float64Array(samples.source.count), samples.stack, measure, range, threads);
		return (this.sourceWeights ??= make());
	}

	/** As under fg-diff -n, the other side is scaled to the same total. @param {Samples} samples @param {Interval} range @param {Interval | "rest"} versus */
	compare(samples, range, versus) {
		const { measure, threads } = this.choice;
		const other = new Float64Array(samples.tree.count);
		for (const part of versus === "rest" ? Weighing.restOf(range, samples) : [versus])
			samples.addUp(other, samples.node, measure, part, threads);
		const sum = sumOf(other);
		const scale = sum && this.wholes[0] ? this.wholes[0] / sum : 1;
		this.weights.push(other.map((weight) => weight * scale));
		this.wholes.push(sum * scale);
		this.columns = 2;
		this.titles = versus === "rest" ? ["Range", "Rest"] : ["First", "Second"];
	}

	/** @param {Interval} range @param {Samples} samples @returns {Interval[]} */
	static restOf([from, to], samples) {
		const [first, end] = samples.whole ?? [from, to];
		/** @type {Interval[]} */
		const parts = [
			[first, from],
			[to, end],
		];
		return parts.filter((part) => part[0] < part[1]);
	}
}

/** @param {Float64Array} numbers */
function sumOf(numbers) {
	let sum = 0;
	for (let i = 0; i < numbers.length; i++) sum += numbers[i];
	return sum;
}
