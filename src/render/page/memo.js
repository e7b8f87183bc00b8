/* exported Memo */

/** Remembers one result, until it is asked for with other keys. @template T */
class Memo {
	/** @type {{keys: unknown[], value: T} | null} */
	last = null;

	/** @param {unknown[]} keys @param {() => T} make */
	get(keys, make) {
		if (!this.last?.keys.every((key, i) => key === keys[i])) this.last = { keys, value: make() };
		return this.last.value;
	}
}
