/* global Intervals, Ruler, html, intervalAfterWheel, onDrag, shareAcross */
/* exported LaneRuler */

/** The time axis of a flame chart. Dragging along it zooms to that time. */
class LaneRuler {
	/** @param {Viewer} viewer */
	constructor(viewer) {
		this.viewer = viewer;
		this.ruler = new Ruler();
		this.mark = html("div", { class: "range", hidden: "" });
		this.element = html("div", { id: "lane-ruler", class: "track", title: "Drag to zoom", hidden: "" }, this.ruler.element, this.mark);
		onDrag(this.element, (event) => this.begin(event));
		/** @param {WheelEvent} event */
		const turn = (event) => {
			const [{ interval }, { whole }] = [viewer.graph, viewer.model];
			const range = interval && whole && intervalAfterWheel(event, this.element, interval, whole);
			if (range) viewer.pickRange(range, "wheel");
		};
		this.element.addEventListener("wheel", turn, { passive: false });
	}

	/** It stands on the side of the roots. */
	update() {
		const { graph, state } = this.viewer;
		if (!graph.interval) return;
		this.element.style.cssText = `width:${graph.width}px;order:${state.icicle ? 0 : 1}`;
		this.ruler.draw(graph.interval, graph.width);
	}

	/** @param {PointerEvent} down @returns {Drag | null} */
	begin(down) {
		const { viewer, mark, element } = this;
		const { interval } = viewer.graph;
		if (!interval) return null;
		let shares = [0, 1];
		return {
			move(event) {
				shares = [down, event].map((each) => Math.max(0, Math.min(shareAcross(element, each), 1))).sort((a, b) => a - b);
				mark.style.cssText = `left:${100 * shares[0]}%;width:${100 * (shares[1] - shares[0])}%`;
				mark.hidden = false;
			},
			end(outcome) {
				const [from, to] = shares.map((share) => interval[0] + share * (interval[1] - interval[0]));
				mark.hidden = true;
				if (outcome === "done") viewer.pickRange(Intervals.between(from, to, interval));
			},
		};
	}
}
