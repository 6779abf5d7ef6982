// Pipes' block for phone numbers.

// @ts-expect-error The package has no types.
import library from "google-libphonenumber";

/**
 * Gives the block's outputs: the number, its calling code and its type, or else a report.
 * @param {string} text
 * @param {string} country
 * @param {any} uri
 * @param {string} format INTERNATIONAL, NATIONAL or E164
 * @param {boolean} keepInvalid
 */
export function check(text, country, uri, format, keepInvalid) {
  const phones = library.PhoneNumberUtil.getInstance();
  let number;
  try {
    // The block's default is UK, which is no ISO code.
    number = phones.parseAndKeepRawInput(text, country === "UK" ? "GB" : country);
  } catch {
    number = undefined;
  }
  if (number && phones.isValidNumber(number)) {
    const [type, types] = [phones.getNumberType(number), library.PhoneNumberType];
    return [phones.format(number, library.PhoneNumberFormat[format]), number.getCountryCode(), Object.keys(types).find((name) => types[name] === type)];
  }
  const isPossible = number !== undefined && phones.isPossibleNumber(number);
  const report = { field: "Phone Number", isValid: false, isPossible, Uri: uri, message: "The phone number is invalid" };
  return [keepInvalid ? text : undefined, undefined, undefined, report];
}
