/* global context2d, html, isDarkFill, setText */
/* exported Painter */

const LABEL_PADDING_PX = 4;
const MIN_OUTLINED_PX = 3;
const FADED_ALPHA = 0.3;

/** Draws a range of rows: every box on a canvas, and over it an element for each frame that has room for a label. */
class Painter {
	/** @param {Viewer} viewer @param {HTMLElement} sheet as tall as all rows */
	constructor(viewer, sheet) {
		this.viewer = viewer;
		this.canvas = html("canvas", { "aria-hidden": "true" });
		this.labelLayer = html("div", { role: "none" });
		this.markLayer = html("div", { class: "marks", "aria-hidden": "true" });
		sheet.append(this.canvas, this.labelLayer, this.markLayer);
		/** @type {HTMLElement[]} */
		this.pool = [];
		this.labelCount = 0;
		this.first = 0;
		this.end = 0;
	}

	/** @param {number} depth @param {number} x @param {number} width */
	position(depth, x, width) {
		const { state, settings } = this.viewer;
		return `left:${x}px;${state.icicle ? "top" : "bottom"}:${depth * settings.rowHeight}px;width:${width}px`;
	}

	/** Draw the rows from `first` up to `end`. @param {Layout} layout @param {number} width @param {number} first @param {number} end */
	paint(layout, width, first, end) {
		const { settings, state, matches, theme, colours } = this.viewer;
		[this.first, this.end] = [first, end];
		const context = this.clearCanvas(width);
		const ratio = devicePixelRatio;
		const fillOf = colours.filler();
		const gap = settings.rowHeight > 3 ? Math.round(ratio) : 0;
		const height = Math.round(settings.rowHeight * ratio) - gap;
		const shownLabels = this.labelCount;
		this.labelCount = 0;

		for (let depth = first; depth < end; depth++) {
			const top = Math.round((state.icicle ? depth - first : end - 1 - depth) * settings.rowHeight * ratio);
			const row = layout.row(depth);
			this.paintHints(context, row, top, height);
			for (const box of row) {
				if (box.count) continue;
				const isMatch = matches?.named[box.frame.name];
				const isFaded = !isMatch && (matches !== null || depth < layout.zoom.depth);
				const fill = isMatch ? theme.colour("match") : fillOf(box);
				const left = Math.round(box.x * ratio);
				const span = Math.round((box.x + box.width) * ratio) - left;
				context.globalAlpha = isFaded ? FADED_ALPHA : 1;
				context.fillStyle = fill;
				context.fillRect(left, top, span > 3 * ratio ? span - gap : span || 1, height);
				if (box.width >= 2.4 * settings.fontSize && settings.rowHeight > 0.7 * settings.fontSize)
					this.addLabel(box, isFaded ? "faded" : isDarkFill(fill) ? "on-dark" : "on-light");
			}
			if (matches) this.paintHiddenMatches(context, row, top, height, matches);
		}
		for (let i = this.labelCount; i < shownLabels; i++) this.pool[i].hidden = true;
	}

	/** @param {number} width */
	clearCanvas(width) {
		const { canvas } = this;
		const height = (this.end - this.first) * this.viewer.settings.rowHeight;
		const [across, down] = [width, height].map((length) => Math.round(length * devicePixelRatio));
		if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
		canvas.style.cssText = `${this.position(this.first, 0, width)};height:${height}px`;
		const context = context2d(canvas);
		context.clearRect(0, 0, across, down);
		return context;
	}

	/** A low bar stands for frames too narrow to draw. @param {CanvasRenderingContext2D} context @param {Box[]} row @param {number} top @param {number} height */
	paintHints(context, row, top, height) {
		const low = Math.round(height / 2);
		const y = this.viewer.state.icicle ? top : top + height - low;
		context.globalAlpha = 1;
		context.fillStyle = this.viewer.theme.colour("hint");
		let painted = 0;
		for (const box of row) {
			const right = Math.round((box.x + box.width) * devicePixelRatio);
			if (!box.count || right <= painted) continue;
			const left = Math.round(box.x * devicePixelRatio);
			if (right > left) context.fillRect(left, y, right - left, low);
			painted = right;
		}
	}

	/** @param {CanvasRenderingContext2D} context @param {Box[]} row @param {number} top @param {number} height @param {Matches} matches */
	paintHiddenMatches(context, row, top, height, matches) {
		const { view, theme } = this.viewer;
		context.globalAlpha = 1;
		context.fillStyle = theme.colour("match");
		for (const { frame, count, x, width } of row) {
			const siblings = frame.parent?.children ?? [];
			for (let index = frame.index; index < frame.index + count; index++) {
				if (!view.leadsToMatch(siblings[index], matches)) continue;
				const [left, span] = [x, Math.max(width, 1)].map((length) => length * devicePixelRatio);
				context.fillRect(Math.min(Math.floor(left), this.canvas.width - 1), top, Math.ceil(span), height);
				break;
			}
		}
	}

	/** @param {Box} box @param {string} look */
	addLabel({ frame, x, width }, look) {
		const { labels, names, settings } = this.viewer;
		const label = (this.pool[this.labelCount++] ??= this.labelLayer.appendChild(html("div", { role: "treeitem" })));
		label.hidden = false;
		label.className = `frame ${look}${settings.nameattr(frame.name, "link") ? " link" : ""}`;
		label.style.cssText = this.position(frame.depth, Math.round(x), Math.floor(width));
		label.setAttribute("aria-label", names.shown(frame.name));
		label.setAttribute("aria-level", String(frame.depth + 1));
		setText(label, labels.fit(frame.name, width - 2 * LABEL_PADDING_PX));
	}

	/** Outline the cursor, and each frame of one function. @param {Layout} layout @param {number} name @param {Frame | null} cursor */
	mark(layout, name, cursor) {
		const marks = [];
		for (let depth = this.first; depth < this.end; depth++) {
			for (const { frame, count, x, width } of layout.row(depth)) {
				if (count || (frame !== cursor && (name < 0 || frame.name !== name || width < MIN_OUTLINED_PX))) continue;
				const mark = html("div", { class: frame === cursor ? "cursor" : "same" });
				mark.style.cssText = this.position(depth, Math.round(x), Math.max(Math.round(width) - 1, 1));
				marks.push(mark);
			}
		}
		this.markLayer.replaceChildren(...marks);
	}
}
