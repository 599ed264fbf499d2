// Exact fractions, so that a drawing keeps its detail far from the origin and at any scale.
import { Literal } from "page/json.js";

export class Fraction {
  /**
   * @param {bigint} above
   * @param {bigint} below
   */
  constructor(above, below = 1n) {
    if (below === 0n) throw new RangeError("division by zero");
    this.above = below < 0n ? -above : above;
    this.below = below < 0n ? -below : below;
  }

  /**
   * Throws unless the value is spelt as a number.
   * @param {unknown} value
   * @returns {Fraction}
   */
  static of(value) {
    const text = String(value).replaceAll("−", "-").replace(/[\s_]/g, "");
    if (text.includes("/"))
      return text
        .split("/")
        .map(Fraction.of)
        .reduce((a, b) => a.over(b));
    const hexadecimal = /^([+-]?)0x([\da-f]*)\.?([\da-f]*)p([+-]?\d{1,4})$/i.exec(text);
    if (hexadecimal) {
      const [, sign, whole, places, exponent] = hexadecimal;
      const digits = BigInt(`0x${whole}${places}`) * (sign === "-" ? -1n : 1n);
      const power = BigInt(Number(exponent) - 4 * places.length);
      return power < 0n ? new Fraction(digits, 1n << -power) : new Fraction(digits << power);
    }
    const match = /^([+-]?\d*)\.?(\d*)(?:e([+-]?0*\d{1,3}))?$/i.exec(text);
    if (!match) throw new SyntaxError("not a number");
    const [, whole, decimals, exponent = "0"] = match;
    const [digits, power] = [BigInt(whole + decimals), Number(exponent) - decimals.length];
    return power < 0 ? new Fraction(digits, 10n ** BigInt(-power)) : new Fraction(digits * 10n ** BigInt(power));
  }

  /** @param {Fraction} other */
  plus(other) {
    return new Fraction(this.above * other.below + other.above * this.below, this.below * other.below);
  }

  /** @param {Fraction} other */
  minus(other) {
    return this.plus(new Fraction(-other.above, other.below));
  }

  /** @param {Fraction} other */
  times(other) {
    return new Fraction(this.above * other.above, this.below * other.below);
  }

  /** @param {Fraction} other */
  over(other) {
    return new Fraction(this.above * other.below, this.below * other.above);
  }

  /** The power of ten of the first digit, give or take one. */
  get magnitude() {
    return this.above === 0n ? -Infinity : String(this.above).replace("-", "").length - String(this.below).length;
  }

  /** As a float, counted in units of 10^unit. */
  toFloat(unit = 0) {
    if (this.above === 0n) return 0;
    const power = this.magnitude - 18;
    const scale = 10n ** BigInt(Math.abs(power));
    const digits = power < 0 ? (this.above * scale) / this.below : this.above / (this.below * scale);
    return Number(`${digits}e${power - unit}`);
  }

  /**
   * As an argument, rounded to that many places after the point, or before it if they are negative.
   * @param {number} places
   */
  toPlaces(places) {
    const power = 10n ** BigInt(Math.abs(places));
    const { above, below } = places < 0 ? this.over(new Fraction(power)) : this.times(new Fraction(power));
    const [sign, steps] = [above < 0n ? -1n : 1n, (2n * (above < 0n ? -above : above) + below) / (2n * below)];
    if (places <= 0 || steps % power === 0n)
      return new Literal(String(sign * (places < 0 ? steps * power : steps / power)));
    const decimals = String(steps % power)
      .padStart(places, "0")
      .replace(/0+$/, "");
    return `${sign < 0n ? "-" : ""}${steps / power}.${decimals}`;
  }

  /** Also beyond the range of floats. */
  toShortDecimal(digits = 6) {
    const unit = Math.abs(this.magnitude) > 300 && this.above !== 0n ? this.magnitude : 0;
    const rounded = Number(this.toFloat(unit).toPrecision(digits));
    return unit === 0 ? String(rounded) : `${rounded}e${unit}`;
  }
}
