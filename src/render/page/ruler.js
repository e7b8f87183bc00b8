/* global Axis, Memo, html */
/* exported Ruler */

/** A time axis with its labels. */
class Ruler {
	constructor() {
		this.element = html("div", { class: "ruler" });
		/** @type {Memo<void>} */
		this.drawnFor = new Memo();
	}

	/** @param {Interval} interval @param {number} width */
	draw([from, to], width) {
		this.drawnFor.get([from, to, width], () => {
			const ticks = Axis.forTime(from, to, width).ticks();
			const labels = ticks.map(({ pixel, label }) => {
				const tick = html("span", { class: pixel + 6.5 * label.length > width ? "at-end" : "" }, label);
				tick.style.left = `${pixel}px`;
				return tick;
			});
			this.element.replaceChildren(...labels);
		});
	}
}
