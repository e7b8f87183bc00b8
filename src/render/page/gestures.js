/* global Intervals */
/* exported TIME_KEYS_HELP, intervalAfterKey, intervalAfterWheel, onDrag, shareAcross */

/** A shorter drag is a click. */
const LEAST_DRAG_PX = 3;
const KEY_STEP_SHARE = 0.25;
const KEY_STEP_FACTOR = 1.5;
/** So much turning of a wheel halves or doubles an interval. */
const WHEEL_DOUBLING_PX = 300;
const WHEEL_LINE_PX = 30;

const TIME_KEYS_HELP = [
	{ key: "[ ]", label: "Earlier, later" },
	{ key: "+ -", label: "Narrower, wider" },
];

/** Where the pointer is: 0 at the element's left edge and 1 at its right. @param {Element} element @param {MouseEvent} event */
function shareAcross(element, event) {
	const { left, width } = element.getBoundingClientRect();
	return (event.clientX - left) / width;
}

/**
 * @typedef {object} Drag
 * @property {(event: PointerEvent) => void} move
 * @property {(outcome: "click" | "done" | "cancelled") => void} end Escape cancels
 */

/** @param {HTMLElement} element @param {(event: PointerEvent) => Drag | null} begin */
function onDrag(element, begin) {
	element.addEventListener("pointerdown", (down) => {
		const drag = down.button < 2 && down.isPrimary ? begin(down) : null;
		if (!drag) return;
		const listeners = new AbortController();
		const options = { signal: listeners.signal, capture: true };
		let hasMoved = false;
		/** @param {"click" | "done" | "cancelled"} outcome */
		const end = (outcome) => {
			listeners.abort();
			drag.end(outcome);
		};
		/** @param {PointerEvent} event */
		const move = (event) => {
			if (!hasMoved && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < LEAST_DRAG_PX) return;
			if (!hasMoved) element.setPointerCapture(down.pointerId);
			hasMoved = true;
			drag.move(event);
		};
		/** @param {KeyboardEvent} event */
		const press = (event) => {
			if (event.key !== "Escape") return;
			event.stopPropagation();
			end("cancelled");
		};
		addEventListener("pointermove", move, options);
		addEventListener("pointerup", () => end(hasMoved ? "done" : "click"), options);
		addEventListener("pointercancel", () => end("cancelled"), options);
		addEventListener("keydown", press, options);
	});
}

/**
 * Turning zooms around the pointer; sideways or with Shift it pans. Where the wheel also scrolls, a turn zooms only with
 * Ctrl, as a pinch does, and otherwise the answer is null.
 * @param {WheelEvent} event @param {Element} element as wide as `interval` @param {Interval} interval @param {Interval} whole
 */
function intervalAfterWheel(event, element, interval, whole, alsoScrolls = false) {
	const unit = event.deltaMode ? WHEEL_LINE_PX : 1;
	const isSideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
	const pans = isSideways || event.shiftKey;
	if (!pans && alsoScrolls && !event.ctrlKey && !event.metaKey) return null;
	event.preventDefault();
	const distance = unit * (isSideways ? event.deltaX : event.deltaY);
	if (pans) return Intervals.moved(interval, distance / element.getBoundingClientRect().width, whole);
	// A pinch comes in small steps, and one under a hundredth would be rounded away.
	const doublings = Math.sign(distance) * Math.max(Math.abs(distance) / WHEEL_DOUBLING_PX, 0.05);
	const share = Math.max(0, Math.min(shareAcross(element, event), 1));
	return Intervals.scaled(interval, 2 ** doublings, whole, share);
}

/** Null for another key. @param {string} key @param {Interval} interval @param {Interval} whole */
function intervalAfterKey(key, interval, whole) {
	const step = { "[": -1, "]": 1, ArrowLeft: -1, ArrowRight: 1 }[key];
	if (step) return Intervals.moved(interval, step * KEY_STEP_SHARE, whole);
	const power = { "+": -1, "=": -1, "-": 1 }[key];
	return power ? Intervals.scaled(interval, KEY_STEP_FACTOR ** power, whole) : null;
}
