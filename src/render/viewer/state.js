/* global Layout, Names, unescapeBytes */
/* exported Address, frameOfScriptLink */

/**
 * A subtree that is left out: its path and, in time order, its place, in the view where it was chosen.
 * @typedef {{path: number[], at: number, fold: boolean, focus: number, reverse: boolean, column: number}} Hidden
 *
 * All that a link holds. Functions are the numbers of their names.
 * @typedef {object} State
 * @property {number[]} zoom
 * @property {number} at in time order, where the zoomed frame starts
 * @property {string} search
 * @property {boolean} ignoreCase
 * @property {boolean} icicle
 * @property {boolean} reverse
 * @property {Order} order
 * @property {boolean} fold
 * @property {number} focus the function whose callees, or under `reverse` callers, are shown
 * @property {Hidden[]} hidden
 * @property {number} column the one that gives widths
 * @property {boolean} colourBySelf
 * @property {boolean} table
 */

/** The switches of a state, and their keys in a URL. */
const URL_SWITCHES = /** @type {const} */ ([
	["ignoreCase", "ic"],
	["icicle", "icicle"],
	["reverse", "reverse"],
	["fold", "fold"],
	["colourBySelf", "self"],
	["table", "table"],
]);

/** Keeps the state in the URL's fragment, which a page may change even when it is a file. */
class Address {
	/** @param {Model} model @param {boolean} ownsUrl false inside another document */
	constructor({ profile, settings, names }, ownsUrl) {
		this.profile = profile;
		this.names = names;
		this.ownsUrl = ownsUrl;
		/** @type {State} */
		this.initial = {
			zoom: [],
			at: 0,
			search: unescapeBytes(queryFields(location.search).get("s")?.[0] ?? ""),
			ignoreCase: false,
			icicle: settings.icicle,
			reverse: settings.reverse,
			order: profile.isChart ? "time" : "name",
			fold: false,
			focus: Names.NONE,
			hidden: [],
			column: profile.stacks.total[0][0] ? 0 : profile.columns - 1,
			colourBySelf: false,
			table: false,
		};
	}

	/** @param {number[]} path */
	pathToUrl(path) {
		return path.map((name) => this.names.toUrl(name)).join(";");
	}

	/** @param {string | undefined} text */
	pathFromUrl(text) {
		return text === undefined ? [] : text.split(";").map((name) => this.names.fromUrl(name));
	}

	/** Only what differs from the initial state is written. @param {State} state */
	fragment(state) {
		const { initial } = this;
		const fields = URL_SWITCHES.filter(([key]) => state[key] !== initial[key]).map(
			([key, name]) => `${name}=${Number(state[key])}`,
		);
		if (state.order !== initial.order) fields.push(`order=${state.order}`);
		if (state.column !== initial.column) fields.push(`column=${state.column}`);
		if (state.search !== initial.search) fields.push(`s=${encodeURIComponent(state.search)}`);
		if (state.focus >= 0) fields.push(`focus=${this.names.toUrl(state.focus)}`);
		for (const { path, at, fold, focus, reverse, column } of state.hidden) {
			const flags = (fold ? "f" : "") + (focus >= 0 ? "c" : "") + (reverse ? "r" : "") + (column ? "b" : "");
			fields.push(`hide=${flags},${this.pathToUrl(path)}${at ? `,${at}` : ""}`);
		}
		if (state.zoom.length) fields.push(`zoom=${this.pathToUrl(state.zoom)}`);
		if (state.at) fields.push(`at=${state.at}`);
		return fields.join("&");
	}

	/** Whatever makes no sense for this profile is ignored. @returns {State} */
	read() {
		const fields = queryFields(this.ownsUrl ? location.hash : "");
		/** @param {string} key */
		const field = (key) => fields.get(key)?.[0];
		const state = { ...this.initial };
		for (const [key, name] of URL_SWITCHES) if (fields.has(name)) state[key] = field(name) === "1";
		const order = field("order");
		if (order === "name" || order === "weight") state.order = order;
		const isDiff = this.profile.columns > 1;
		if (isDiff && fields.has("column")) state.column = field("column") === "1" ? 1 : 0;
		if (fields.has("s")) state.search = unescapeBytes(field("s") ?? "");
		state.focus = this.pathFromUrl(field("focus"))[0] ?? Names.NONE;
		state.zoom = this.pathFromUrl(field("zoom"));
		state.at = Number(field("at")) || 0;
		state.hidden = (fields.get("hide") ?? []).map((text) => {
			const [flags, names, at] = text.split(",");
			const path = this.pathFromUrl(names);
			const [fold, isFocused, reverse, isBefore] = [..."fcrb"].map((flag) => flags.includes(flag));
			const focus = isFocused ? path[0] : Names.NONE;
			return { path, at: Number(at) || 0, fold, reverse, focus, column: Number(isDiff && isBefore) };
		});
		state.hidden = state.hidden.filter(({ path }) => path.length && !path.includes(Names.NONE));
		return state;
	}

	/** @param {State} state @param {boolean} isStep whether Back should undo it */
	write(state, isStep) {
		const fragment = this.fragment(state);
		if (!this.ownsUrl || fragment === location.hash.slice(1)) return;
		try {
			history[isStep ? "pushState" : "replaceState"](null, "", `${location.href.split("#")[0]}#${fragment}`);
		} catch {
			// A sandbox may forbid it, and the viewer works without.
		}
	}
}

/** The values of each key after a "?" or "#", still escaped. @param {string} text */
function queryFields(text) {
	/** @type {Map<string, string[]>} */
	const fields = new Map();
	for (const [, key, value] of text.matchAll(/[?#&](\w+)=([^&]*)/g))
		fields.set(key, [...(fields.get(key) ?? []), value]);
	return fields;
}

/**
 * The frame that a link of flamegraph.pl names with ?x= and ?y=, its corner in that script's picture.
 * @param {TreeView} view @param {Settings} settings
 */
function frameOfScriptLink(view, settings) {
	const fields = queryFields(location.search);
	const [x, y] = ["x", "y"].map((key) => Number(fields.get(key)?.[0]));
	if (Number.isNaN(x + y)) return undefined;
	const layout = new Layout(view, view.root, (settings.width || 1200) - 20, 0.1, NaN);
	layout.row(Infinity);
	const deepest = layout.rows.filter((row) => row.some((box) => !box.count)).length - 1;
	const header = settings.fontSize * (settings.subtitle ? 5 : 3);
	const row = Math.round((y - header) / (settings.givenRowHeight || 16));
	const boxes = layout.rows[settings.icicle ? row : deepest - row] ?? [];
	return boxes.find((box) => !box.count && Math.abs(box.x + 10 - x) < 0.06)?.frame;
}
