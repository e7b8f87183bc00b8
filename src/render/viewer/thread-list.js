/* global Memo, formatShare, html, setText, threadLabel, threadsByProcess */
/* exported LANE_HEIGHT_PX, ThreadList */

const LANE_HEIGHT_PX = 20;
const THREADS_LISTED = 400;

/** The threads by process, each with a box to pick it and its share of the range. */
class ThreadList {
	/** @param {Viewer} viewer @param {Samples} samples */
	constructor(viewer, samples) {
		this.viewer = viewer;
		this.samples = samples;
		this.element = html("div", { class: "gutter", role: "group", "aria-label": "Threads" });
		/** @type {{members: number[], box: HTMLInputElement, share: HTMLElement}[]} */
		this.entries = [];
		/** @type {Memo<Rows>} */
		this.filledFor = new Memo();
	}

	/** Returns where each thread stands. */
	update() {
		const { samples } = this;
		const { measure, range, threads } = this.viewer.state;
		const rows = this.filledFor.get([measure], () => this.fill(measure));
		const totals = samples.addUp(new Float64Array(samples.threads.length), samples.thread, measure, range, []);
		const all = totals.reduce((sum, total) => sum + total, 0);
		const picked = new Set(threads);
		for (const { members, box, share } of this.entries) {
			box.checked = members.every((thread) => picked.has(thread));
			box.indeterminate = !box.checked && members.some((thread) => picked.has(thread));
			setText(share, formatShare(members.reduce((sum, thread) => sum + totals[thread], 0), all));
		}
		return rows;
	}

	/** @param {number} measure @returns {Rows} */
	fill(measure) {
		const { threads } = this.samples;
		const processes = threadsByProcess(this.samples, measure);
		const rowOf = new Int32Array(threads.length).fill(-1);
		this.entries = [];
		this.element.replaceChildren();
		for (const { pid, members } of processes) {
			const isGroup = processes.length > 1 && members.length > 1 && pid >= 0;
			const names = threads[members.find((thread) => threads[thread].tid === pid) ?? -1]?.names ?? [];
			if (isGroup && this.entries.length < THREADS_LISTED) this.add(`${names.at(-1) ?? "Process"} (${pid})`, members, "process");
			for (const thread of members.slice(0, Math.max(0, THREADS_LISTED - this.entries.length))) {
				rowOf[thread] = this.entries.length;
				this.add(threadLabel(threads[thread]), [thread], isGroup ? "member" : "");
			}
		}
		const rest = processes.flatMap(({ members }) => members).filter((thread) => rowOf[thread] < 0);
		for (const thread of rest) rowOf[thread] = this.entries.length;
		if (rest.length) this.add(`${rest.length} more threads`, rest, "process");
		return { rowOf, count: this.entries.length };
	}

	/** @param {string} label @param {number[]} members @param {string} look */
	add(label, members, look) {
		const { viewer, samples } = this;
		const box = html("input", { type: "checkbox", "aria-label": label });
		// No flag could choose the samples that have no thread.
		box.disabled = members.includes(0);
		box.addEventListener("change", () => {
			const others = viewer.state.threads.filter((thread) => !members.includes(thread));
			viewer.change({ threads: (box.checked ? [...others, ...members] : others).sort((a, b) => a - b) });
		});
		const share = html("span", { class: "muted" });
		const [name, id = ""] = label.split(/(?= \(\d+\)$)/);
		const { names } = samples.threads[members[0]];
		const title = look !== "process" && names.length > 1 ? `${label}, also called ${names.slice(0, -1).join(", ")}` : label;
		this.element.append(html("label", { class: look, title }, box, html("span", { class: "name" }, name), id, share));
		this.entries.push({ members, box, share });
	}
}
