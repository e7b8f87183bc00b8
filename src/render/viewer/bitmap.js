/* global context2d, html */
/* exported RowBitmap */

/**
 * A canvas painted a row of frames at a time. A row is two lines of pixels, which the browser stretches to its height.
 * That is far cheaper than a call to the canvas for each of many thousand frames.
 */
class RowBitmap {
	constructor() {
		this.canvas = html("canvas", { "aria-hidden": "true" });
		this.image = new ImageData(1, 1);
		this.pixels = new Uint32Array(1);
		/** The line for the half of a row that is nearer the root, and that for the other half. */
		this.near = new Uint32Array(1);
		this.far = new Uint32Array(1);
		/** @type {Map<string, number>} */
		this.packed = new Map();
	}

	/** @param {number} width @param {number} rows */
	resize(width, rows) {
		const height = 2 * rows;
		if (width === this.image.width && height === this.image.height) return;
		Object.assign(this.canvas, { width, height });
		this.image = new ImageData(width, height);
		this.pixels = new Uint32Array(this.image.data.buffer);
		this.near = new Uint32Array(width);
		this.far = new Uint32Array(width);
	}

	/** @param {string} colour #rrggbb @param {number} alpha from 0 to 255 */
	pixel(colour, alpha = 255) {
		let pixel = this.packed.get(colour);
		if (pixel === undefined) {
			// In memory the bytes are red, green, blue and alpha; browsers are little-endian.
			const rgb = parseInt(colour.slice(1), 16);
			this.packed.set(colour, (pixel = (rgb >> 16) | (rgb & 0xff00) | ((rgb & 0xff) << 16)));
		}
		return pixel | (alpha << 24);
	}

	/** At least one pixel is filled. @param {number} left @param {number} right @param {number} pixel */
	fill(left, right, pixel) {
		const { near, far } = this;
		let x = Math.min(left, near.length - 1);
		do near[x] = far[x] = pixel;
		while (++x < right);
	}

	/** Fill the near half, where it is empty. @param {number} left @param {number} right @param {number} pixel */
	fillLow(left, right, pixel) {
		for (let x = left; x < right; x++) this.near[x] ||= pixel;
	}

	/** Put pale stripes into the far half of a box. @param {number} left @param {number} right @param {number} unit a CSS pixel */
	hatch(left, right, unit) {
		for (let x = left; x < right; x++) if (Math.floor(x / (4 * unit)) % 2) this.far[x] &= 0x9fffffff;
	}

	/** Copy the row into the image, and start an empty one. @param {number} row from the top @param {boolean} isRootAbove */
	finishRow(row, isRootAbove) {
		this.pixels.set(isRootAbove ? this.near : this.far, 2 * row * this.near.length);
		this.pixels.set(isRootAbove ? this.far : this.near, (2 * row + 1) * this.near.length);
		this.near.fill(0);
		this.far.fill(0);
	}

	show() {
		context2d(this.canvas).putImageData(this.image, 0, 0);
	}
}
