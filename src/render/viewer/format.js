/* global LOW_PART */
/* exported Amounts, differenceOf, formatDuration, formatGrowth, formatShare, groupDigits */

/** A weight, given as a function from lane to number. @typedef {(lane: number) => number} Lanes */

/** Writes weights as the static picture does. */
class Amounts {
	/** @param {Weighing} weighing @param {Settings} settings they speak of the measure that was drawn */
	constructor({ columns, weights, unit, choice }, settings) {
		const countName = choice.measure ? null : settings.countName;
		this.columns = columns;
		this.hasParts = weights.length > columns;
		this.factor = choice.measure ? 1 : settings.factor;
		this.isTime = unit === "ns" && countName === null;
		this.unit = countName ?? (unit || "samples");
	}

	/** @param {Lanes} lanes @param {number} column @returns {number | bigint} */
	value(lanes, column) {
		if (!this.hasParts || lanes(column) <= Number.MAX_SAFE_INTEGER) return lanes(column);
		const high = this.columns + 2 * column;
		return BigInt(lanes(high)) * BigInt(LOW_PART) + BigInt(lanes(high + 1));
	}

	/** Without the unit, unless it is time. @param {number | bigint} value */
	bare(value) {
		if (typeof value === "bigint" && Number.isInteger(this.factor) && !this.isTime)
			return groupDigits(String(value * BigInt(this.factor)));
		const scaled = Number(value) * this.factor;
		if (this.isTime) return formatDuration(scaled);
		if (scaled > Number.MAX_SAFE_INTEGER) return scaled.toPrecision(6);
		return scaled < 1 ? String(Number(scaled.toPrecision(3))) : groupDigits(String(Number(scaled.toFixed(2))));
	}

	/** @param {string} bare */
	withUnit(bare) {
		return this.isTime ? bare : `${bare} ${this.unit}`;
	}

	/** @param {Lanes} lanes @param {number} column */
	text(lanes, column) {
		return this.withUnit(this.bare(this.value(lanes, column)));
	}

	/** With a sign, and without the unit. @param {Lanes} lanes @param {number} before @param {number} after */
	change(lanes, before, after) {
		const [from, to] = [this.value(lanes, before), this.value(lanes, after)];
		/** @param {number | bigint} value */
		const whole = (value) => (typeof value === "bigint" ? value : BigInt(Math.round(value)));
		const change = typeof from === "number" && typeof to === "number" ? differenceOf(from, to) : whole(to) - whole(from);
		return signOf(Number(change)) + this.bare(change < 0 ? -change : change);
	}
}

/** Without the dust that scaling leaves. @param {number} before @param {number} after */
function differenceOf(before, after) {
	const isDust = !Number.isInteger(before - after) && Math.abs(after - before) < 1e-12 * after;
	return isDust ? 0 : after - before;
}

/** @param {number} value */
function signOf(value) {
	return value > 0 ? "+" : value < 0 ? "-" : "";
}

/** @param {string} number with at most two decimals */
function groupDigits(number) {
	return number.replace(/\B(?=(\d{3})+(?!\d))/g, ",");
}

/** @param {number} ns */
function formatDuration(ns) {
	if (ns < 1000) return `${Number(ns.toPrecision(3))} ns`;
	for (const [index, unit] of ["\u00b5s", "ms", "s"].entries()) {
		const value = ns / 1000 ** (index + 1);
		if (value < 999.5) return `${value.toPrecision(3)} ${unit}`;
	}
	return `${groupDigits((ns / 1e9).toFixed(0))} s`;
}

/** @param {number} part @param {number} whole */
function formatShare(part, whole) {
	const percent = whole ? (100 * part) / whole : 0;
	return percent > 0 && percent < 0.005 ? "<0.01%" : `${percent.toFixed(2)}%`;
}

/** How much something grew, measured against itself. @param {number} before @param {number} after */
function formatGrowth(before, after) {
	if (!differenceOf(before, after)) return "0.00%";
	if (!before || !after) return before ? "vanished" : "new";
	return signOf(after - before) + formatShare(Math.abs(after - before), before);
}
