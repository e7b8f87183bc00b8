/* global Intervals, html, intervalAfterWheel, onDrag, placeNear, shareAcross, swatchOf, tableRow, timeText */
/* exported PlotPointer */

const TOOLTIP_ROWS = 14;

/** The pointer on a timeline: it reads values, zooms and pans. */
class PlotPointer {
	/** @param {PlotPage} page */
	constructor(page) {
		this.page = page;
		this.tooltip = html("div", { id: "tooltip", class: "floating", role: "tooltip", hidden: "" });
		this.crosshair = html("div", { class: "crosshair", hidden: "" });
		this.selection = html("div", { class: "range", hidden: "" });
		this.overlay = html("div", { class: "overlay" }, this.crosshair, this.selection);
		/** @type {LineChart | LaneChart | null} */
		this.reading = null;
	}

	/** @param {HTMLElement} track @param {LineChart | LaneChart | null} chart null for the time axis */
	listen(track, chart) {
		const { page } = this;
		onDrag(track, (down) => (!chart || down.shiftKey || down.button === 1 ? this.pan(track, down) : this.select(track, down)));
		track.addEventListener("pointermove", (event) => event.buttons || this.read(track, chart, event));
		track.addEventListener("pointerleave", () => this.clear());
		track.addEventListener("dblclick", () => page.change({ range: null }));
		/** @param {WheelEvent} event */
		const turn = (event) => {
			const scrolls = chart !== null && page.main.scrollHeight > page.main.clientHeight;
			const range = intervalAfterWheel(event, track, page.interval, page.whole, scrolls);
			if (range) page.zoom(range, "wheel");
		};
		track.addEventListener("wheel", turn, { passive: false });
	}

	clear() {
		this.tooltip.hidden = this.crosshair.hidden = true;
		this.reading?.leave();
	}

	/** @param {HTMLElement} track @param {PointerEvent} down @returns {Drag} */
	pan(track, down) {
		const { page } = this;
		const { interval } = page;
		page.endGesture();
		return {
			move: (event) => page.zoom(Intervals.moved(interval, shareAcross(track, down) - shareAcross(track, event), page.whole), "drag"),
			end(outcome) {
				if (outcome === "cancelled") page.zoom(interval, "drag");
				page.endGesture();
			},
		};
	}

	/** @param {HTMLElement} track @param {PointerEvent} down @returns {Drag} */
	select(track, down) {
		const { page, selection } = this;
		const { interval } = page;
		let range = interval;
		return {
			move: (event) => {
				const [from, to] = [down, event].map((each) => interval[0] + shareAcross(track, each) * (interval[1] - interval[0]));
				range = Intervals.between(from, to, interval);
				const [left, right] = range.map((time) => page.time.pixel(time));
				this.clear();
				selection.style.cssText = `left:${left}px;width:${right - left}px`;
				selection.hidden = false;
				this.tooltip.replaceChildren(Intervals.label(range));
				placeNear(this.tooltip, event.clientX, event.clientY, 14);
			},
			end: (outcome) => {
				selection.hidden = true;
				this.clear();
				if (outcome === "done") page.zoom(range);
				// A finger cannot hover.
				else if (outcome === "click") this.read(track, page.charts.find(({ tracks }) => tracks.includes(track)) ?? null, down);
			},
		};
	}

	/** @param {HTMLElement} track @param {LineChart | LaneChart | null} chart @param {MouseEvent} event */
	read(track, chart, event) {
		const { time } = this.page;
		const x = shareAcross(track, event) * time.to;
		this.clear();
		if (x < 0 || x > time.to) return;
		if (chart?.isStale) chart.draw(time);
		const readings = chart?.read(time, x, event.target) ?? [];
		const distance = (/** @type {PlotReading} */ { y }) => Math.abs(y - event.clientY);
		const closest = readings.sort((a, b) => distance(a) - distance(b)).slice(0, TOOLTIP_ROWS);
		const rows = [...closest].sort((a, b) => a.y - b.y).flatMap((reading) => {
			const { name, stroke, value, when, note } = reading;
			const row = tableRow("td", html("span", {}, swatchOf(stroke), name), value, html("span", { class: "muted" }, when));
			row.classList.toggle("nearest", reading === closest[0] && closest.length > 1);
			return note ? [row, html("tr", {}, html("td", { colspan: "3" }, note))] : [row];
		});
		const grain = Math.max(1, 10 ** Math.floor(Math.log10(time.step / 100)));
		const more = readings.length > closest.length ? ` (${readings.length - closest.length} more series)` : "";
		this.reading = chart;
		this.crosshair.style.left = `${x}px`;
		this.crosshair.hidden = false;
		this.tooltip.replaceChildren(
			html("div", { class: "muted" }, timeText(Math.round(time.value(x) / grain) * grain, time) + more),
			rows.length ? html("table", {}, ...rows) : "",
		);
		placeNear(this.tooltip, event.clientX, event.clientY, 14);
	}
}
