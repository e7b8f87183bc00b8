/* exported Axis */

/** Each name stands for a thousand of the one before, as in quantity.c. */
const AXIS_UNITS = new Map([
	["ns", ["ns", "\u00b5s", "ms", "s"]],
	["bytes", ["B", "kB", "MB", "GB"]],
	["bit/s", ["bit/s", "kbit/s", "Mbit/s", "Gbit/s"]],
	["bytes/s", ["B/s", "kB/s", "MB/s", "GB/s"]],
	["1/s", ["/s", "k/s", "M/s", "G/s"]],
	["Hz", ["Hz", "kHz", "MHz", "GHz"]],
	["Hz-MHz", ["Hz", "kHz", "MHz"]],
	["percent", ["%"]],
]);

/** A range of values laid over a range of pixels. Its ticks are those of plot/axis.c. */
class Axis {
	/** @param {number[]} values @param {number[]} pixels @param {number} step @param {string} unit */
	constructor([low, high], [from, to], step, unit) {
		this.low = low;
		this.high = high;
		this.from = from;
		this.to = to;
		this.step = step;
		this.unit = unit;
	}

	/** The least of 1, 2 or 5 times a power of ten that is not below `least`. @param {number} least */
	static roundStep(least) {
		const power = 10 ** Math.floor(Math.log10(least));
		return power * ([1, 2, 5].find((factor) => least <= factor * power) ?? 10);
	}

	/** @param {number} low at most 0 @param {number} high at least 0 @param {number} height @param {string} unit */
	static forValues(low, high, height, unit) {
		[low, high] = [Math.max(low, -1e300), Math.min(high, 1e300)];
		if (high - low < 1e-300) high = 1;
		const leastStep = ["ns", "bytes", "buffers"].includes(unit) ? 1 : 0;
		const step = Math.max(Axis.roundStep((high - low) / 5), leastStep);
		return new Axis([Math.floor(low / step) * step, Math.ceil(high / step) * step], [height, 0], step, unit);
	}

	/** @param {number} low @param {number} high @param {number} width */
	static forTime(low, high, width) {
		const step = Axis.roundStep(Math.max((high - low) / Math.min(Math.max(width, 90) / 90, 50), 1));
		return new Axis([low, high], [0, width], step, "ns");
	}

	/** Such as "2.5 ms". @param {number} value @param {string} unit @param {number} magnitude picks the prefix */
	static format(value, unit, magnitude = Math.abs(value), digits = 4) {
		const names = AXIS_UNITS.get(unit) ?? [unit];
		let prefix = 0;
		while (prefix + 1 < names.length && magnitude >= 1000 ** (prefix + 1)) prefix++;
		const scale = AXIS_UNITS.has(unit) ? 0 : [1e6, 1e9, 1e12].filter((least) => magnitude >= least).length;
		const scaled = value / 1000 ** (scale ? scale + 1 : prefix);
		const rounded = Number(scaled.toPrecision(Math.abs(scaled) < 1000 ? digits : Math.max(digits, 12)));
		return `${rounded}${["", "M", "G", "T"][scale]} ${names[prefix]}`.trim();
	}

	/** @param {number} value */
	pixel(value) {
		return this.from + ((value - this.low) / (this.high - this.low)) * (this.to - this.from);
	}

	/** The value at `pixel`, or at the nearer end. @param {number} pixel */
	value(pixel) {
		const fraction = Math.max(0, Math.min((pixel - this.from) / (this.to - this.from), 1));
		return this.low + fraction * (this.high - this.low);
	}

	/** `value` to about a pixel's precision. @param {number} value */
	label(value) {
		const grain = 10 ** Math.floor(Math.log10(this.step / 100));
		return Axis.format(Math.round(value / grain) * grain, this.unit, Math.max(-this.low, this.high), 14);
	}

	ticks() {
		const first = Math.ceil(this.low / this.step - 1e-9);
		const length = Math.floor(this.high / this.step + 1e-9) - first + 1;
		const values = Array.from({ length }, (_, index) => (first + index) * this.step);
		return values.map((value) => ({ pixel: this.pixel(value), label: this.label(value) }));
	}
}
