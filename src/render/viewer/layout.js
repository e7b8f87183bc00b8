/* exported LaneLayout, TreeLayout */

/**
 * A frame on the screen. With a `count`, it stands for that many neighbours, from `frame` on, which are too narrow to
 * draw.
 * @typedef {{frame: Frame, x: number, width: number, count: number, isWaker: boolean}} Box
 */

/** How many boxes are placed at once; further rows wait until they are scrolled to. */
const EAGER_BOXES = 30000;
const LANE_ROWS_MIN = 7;

/** Boxes by row, and from left to right. */
class Layout {
	/**
	 * @param {TreeView} view @param {number} scale pixels for each unit of a frame's width @param {number} minWidth
	 * @param {number} wakerMark the name beyond which frames belong to a waker, or NaN
	 */
	constructor(view, scale, minWidth, wakerMark) {
		this.view = view;
		this.scale = scale;
		this.minWidth = minWidth;
		this.wakerMark = wakerMark;
		this.isComplete = false;
		/** @type {Box[][]} */
		this.rows = [];
		/** The rows before it show the callers of the zoomed frame. */
		this.zoomRow = 0;
	}

	addFirstRows() {
		for (let boxes = 0; boxes < EAGER_BOXES && !this.isComplete;) boxes += this.addRow();
	}

	/** Exact once the layout is complete, and until then a guess that grows. */
	get rowCount() {
		return this.isComplete ? this.rows.length : Math.max(this.view.stacks.tree.height, this.rows.length) + 1;
	}

	/** @param {number} index */
	row(index) {
		while (index >= this.rows.length && !this.isComplete) this.addRow();
		return this.rows[index] ?? [];
	}

	/** @param {Frame} frame */
	rowOf(frame) {
		return frame.depth;
	}

	/** @param {Frame} frame */
	titleOf(frame) {
		return frame.title;
	}

	addRow() {
		const row = this.nextRow();
		if (row.length) this.rows.push(row);
		else this.isComplete = true;
		return row.length;
	}

	nextRow() {
		/** @type {Box[]} */
		const row = [];
		for (const box of this.rows[this.rows.length - 1] ?? []) if (!box.count) this.addChildren(row, box);
		return row;
	}

	/** @param {Box[]} row @param {Box} parent */
	addChildren(row, parent) {
		const children = this.view.children(parent.frame);
		this.addSiblings(row, parent, parent.x, 0, children.length);
	}

	/** The children from `first` up to `end`. @param {Box[]} row @param {Box} parent @param {number} origin where a start of 0 lies @param {number} first @param {number} end */
	addSiblings(row, parent, origin, first, end) {
		const children = this.view.children(parent.frame);
		const isWaker = parent.isWaker || parent.frame.name === this.wakerMark;
		const least = this.minWidth / this.scale;
		for (let index = first; index < end;) {
			const frame = children[index];
			let count = frame.width < least ? firstStartingAt(children, index + 1, frame.start + least) - index : 0;
			if (count > 1 && children[index + count - 1].width >= least) count--;
			const last = children[index + Math.max(count - 1, 0)];
			const width = (last.start - frame.start + last.width) * this.scale;
			row.push({ frame, x: origin + frame.start * this.scale, width, count, isWaker });
			index += count || 1;
		}
	}

	/** @param {number} index @param {number} x */
	boxAt(index, x) {
		const row = index < 0 ? [] : this.row(index);
		const exact = row.find((box) => x >= box.x && x < box.x + box.width);
		return exact ?? row.find((box) => x >= box.x - 1 && x < box.x + box.width + 1);
	}

	/** @param {Frame} frame */
	boxOf(frame) {
		return this.row(this.rowOf(frame)).find((box) => box.frame === frame && !box.count);
	}
}

/** One frame fills the width, on top of its callers. */
class TreeLayout extends Layout {
	/** @param {TreeView} view @param {Frame} zoom @param {number} width @param {number} minWidth @param {number} wakerMark */
	constructor(view, zoom, width, minWidth, wakerMark) {
		super(view, zoom.width ? width / zoom.width : 0, minWidth, wakerMark);
		let isWaker = false;
		this.rows = [view.root, ...zoom.path()].map((frame) => {
			isWaker ||= frame.parent?.name === wakerMark;
			return [{ frame, x: 0, width, count: 0, isWaker }];
		});
		this.zoomRow = zoom.depth;
		this.addFirstRows();
	}
}

/** An interval of time fills the width. Each thread that ran in it has a row for its name, and more for its frames. */
class LaneLayout extends Layout {
	/**
	 * @param {TreeView} view @param {Interval} interval @param {number} width @param {number} minWidth @param {number} wakerMark
	 * @param {{rows: number, opened: Set<string>}} room the rows that the lanes share, but for those with these titles
	 */
	constructor(view, interval, width, minWidth, wakerMark, room) {
		super(view, width / (interval[1] - interval[0]), minWidth, wakerMark);
		this.interval = interval;
		this.width = width;
		this.lanes = view.children(view.root).filter((lane) => this.inSight(view.children(lane)).reduce((first, end) => end - first));
		this.opened = room.opened;
		this.laneRows = this.lanes.length > 1 ? Math.max(LANE_ROWS_MIN, Math.floor(room.rows / this.lanes.length) - 1) : Infinity;
		/** By lane, as far as they are placed. @type {number[]} */
		this.firstRows = [];
		/** The lanes that have more rows than they show. @type {Set<Frame>} */
		this.cut = new Set();
		this.addFirstRows();
	}

	get rowCount() {
		return super.rowCount + 3 * (this.lanes.length - this.firstRows.length);
	}

	/** @param {Frame} frame */
	rowOf(frame) {
		const lane = this.lanes.indexOf(frame.path()[0]);
		while (lane >= this.firstRows.length && !this.isComplete) this.addRow();
		return lane < 0 ? 0 : this.firstRows[lane] + frame.depth - 1;
	}

	/** @param {Frame} lane */
	titleOf(lane) {
		this.row(this.rowOf(lane) + this.laneRows);
		if (this.opened.has(lane.title)) return `\u25be ${lane.title}`;
		return this.cut.has(lane) ? `\u25b8 ${lane.title}: click for its deeper frames` : lane.title;
	}

	nextRow() {
		const row = super.nextRow();
		const [current, lane] = [-1, 0].map((next) => this.lanes[this.firstRows.length + next]);
		if (row.length && (row[0].frame.depth <= this.laneRows || this.opened.has(current.title))) return row;
		if (row.length) this.cut.add(current);
		if (!lane) return [];
		// An empty row parts the lanes.
		if (current) this.rows.push([]);
		this.firstRows.push(this.rows.length);
		return [{ frame: lane, x: 0, width: this.width, count: 0, isWaker: false }];
	}

	/** The first of the siblings that reach into the interval, and their end. @param {Frame[]} siblings */
	inSight(siblings) {
		const [from, to] = this.interval;
		const next = firstStartingAt(siblings, 0, from);
		const first = next && siblings[next - 1].start + siblings[next - 1].width > from ? next - 1 : next;
		return [first, firstStartingAt(siblings, next, to)];
	}

	/** @param {Box[]} row @param {Box} parent */
	addChildren(row, parent) {
		const [first, end] = this.inSight(this.view.children(parent.frame));
		const added = row.length;
		this.addSiblings(row, parent, -this.interval[0] * this.scale, first, end);
		for (const box of row.length > added ? [row[added], row[row.length - 1]] : []) {
			const right = Math.min(box.x + box.width, this.width);
			box.x = Math.max(box.x, 0);
			box.width = right - box.x;
		}
	}
}

/** The index of the first sibling, from `low` on, that starts at `limit` or later. @param {Frame[]} siblings @param {number} low @param {number} limit */
function firstStartingAt(siblings, low, limit) {
	for (let high = siblings.length; low < high;) {
		const middle = (low + high) >>> 1;
		if (siblings[middle].start < limit) low = middle + 1;
		else high = middle;
	}
	return low;
}
