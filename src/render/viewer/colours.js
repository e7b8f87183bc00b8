/* global Memo, differenceOf */
/* exported Colours, isDarkFill */

/** The fill of each frame: from fg-svg's palette, or in a differential by its change. */
class Colours {
	/** @param {Viewer} viewer */
	constructor(viewer) {
		this.viewer = viewer;
		/** @type {Map<number, string>} */
		this.byName = new Map();
		/** @type {Memo<number>} */
		this.largest = new Memo();
		/** @type {Memo<string[]>} */
		this.ramp = new Memo();
		const mark = viewer.settings.wakerColours ? viewer.names.escaped.indexOf("--") : -1;
		this.wakerMark = mark < 0 ? NaN : mark;
	}

	/** As #rrggbb. @param {number} name @param {boolean} isWaker */
	ofName(name, isWaker = false) {
		const { colours, wakerColours } = this.viewer.settings;
		const at = 6 * (name + 1);
		if (isWaker) return "#" + wakerColours.slice(at, at + 6);
		let colour = this.byName.get(name);
		if (!colour) this.byName.set(name, (colour = "#" + colours.slice(at, at + 6)));
		return colour;
	}

	/** A function from a box to its fill, valid until the state or theme changes. @returns {(box: Box) => string} */
	filler() {
		const { weighing, view, state, theme, model } = this.viewer;
		const { noise } = model.profile;
		if (!weighing.isDiff)
			return ({ frame, isWaker }) => (frame.title ? theme.colour("control") : this.ofName(frame.name, isWaker));
		// From the leaves, all of a frame's weight is self weight.
		const measure = state.colourBySelf && !view.reverse ? "self" : "total";
		/** @param {Frame} frame */
		const change = (frame) =>
			noise?.hasFrame(frame, measure, state)
				? 0
				: differenceOf(view[measure](frame, weighing.before), view[measure](frame, weighing.after));
		const largest = this.largest.get([view, measure], () => {
			const [first, second] = view.stacks[measure];
			const { name } = view.stacks.tree;
			/** @param {number} node */
			const counts = (node) => !noise?.hasFrame({ name: name[node], node }, measure, state);
			const inTree = first.reduce((most, weight, node) => (counts(node) ? Math.max(most, Math.abs(weight - second[node])) : most), 0);
			return view.children(view.root).reduce((most, frame) => Math.max(most, Math.abs(change(frame))), inTree);
		});
		const ramp = this.ramp.get([theme.isDark], () => changeRamp(theme));
		return ({ frame }) => {
			const share = Math.max(-1, Math.min(1, change(frame) / largest || 0));
			return ramp[RAMP_STEPS + Math.sign(share) * Math.ceil(Math.abs(share) * RAMP_STEPS)];
		};
	}
}

const RAMP_STEPS = 32;

/** @param {string} colour #rrggbb */
function channelsOf(colour) {
	const rgb = parseInt(colour.slice(1), 16);
	return [rgb >> 16, (rgb >> 8) & 255, rgb & 255];
}

/** From most shrunk to most grown. The smallest change is already distinct from none. @param {Theme} theme */
function changeRamp(theme) {
	const neutral = channelsOf(theme.colour("unchanged"));
	return Array.from({ length: 2 * RAMP_STEPS + 1 }, (_, index) => {
		const step = index - RAMP_STEPS;
		const strength = step ? 0.14 + (0.86 * Math.abs(step)) / RAMP_STEPS : 0;
		const end = channelsOf(theme.colour(step > 0 ? "grew" : "shrank"));
		const mixed = neutral.map((channel, i) => Math.round(channel + (end[i] - channel) * strength));
		return "#" + mixed.map((channel) => channel.toString(16).padStart(2, "0")).join("");
	});
}

/** Whether a label on this fill is easier to read in white. @param {string} colour #rrggbb */
function isDarkFill(colour) {
	const [red, green, blue] = channelsOf(colour);
	return 0.21 * red ** 2.2 + 0.72 * green ** 2.2 + 0.07 * blue ** 2.2 < 0.16 * 255 ** 2.2;
}
