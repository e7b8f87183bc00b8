/* global MatchTour, SearchBox, formatShare */
/* exported Finder */

/** What the search box does in a flame graph. */
class Finder {
	/** @param {Viewer} viewer */
	constructor(viewer) {
		this.viewer = viewer;
		this.box = new SearchBox(this);
		/** @type {MatchTour | null} */
		this.tour = null;
	}

	get state() {
		return this.viewer.state;
	}

	/** @param {Partial<Search>} part @param {string} [gesture] */
	change(part, gesture) {
		this.viewer.change(part, gesture);
	}

	searchedNames() {
		return this.viewer.names.allFull();
	}

	takeFocus() {
		this.viewer.takeFocus();
	}

	/** @param {1 | -1} direction */
	stepMatch(direction) {
		const { view, matches } = this.viewer;
		if (!matches) return;
		const match = (this.tour ??= new MatchTour(view, matches)).step(direction);
		if (match) this.viewer.select(match);
		this.box.showPlace(this.tour?.place ?? "");
	}

	/** What matches may have a width only on the other side of a differential, or at another time. */
	absence() {
		const { state, model, weighing, view, matches } = this.viewer;
		if (!matches?.named.includes(1)) return "No match";
		const other = 1 - state.column;
		const totals = weighing.isDiff ? model.functions(state, view.root).total[other] : null;
		if (totals?.some((total, name) => total && matches.named[name]))
			return `Only ${state.versus ? "in the " : ""}${weighing.titles[other].toLowerCase()} (w)`;
		return "None in this view";
	}

	update() {
		const { state, model, matches, view, whole } = this.viewer;
		if (this.tour?.view !== view || this.tour.matches.named !== matches?.named) this.tour = null;
		const count = matches?.functionCount ?? 0;
		this.box.update({
			error: model.query(state).error,
			text: !matches ? "" : count ? formatShare(matches.weight, whole) : this.absence(),
			title: `Share of all stacks that hold a match, in ${count} function${count === 1 ? "" : "s"}`,
			hasMatches: count > 0,
		});
		this.box.showPlace(this.tour?.place ?? "");
	}
}
