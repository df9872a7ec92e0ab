// Turns samples into the table's cells.
import { now } from '../support/index.mjs'

/** Student's t for a two-sided 95% interval, from one degree of freedom up. Later ones are a little smaller. */
const T_95 = [12.71, 4.3, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26]

export const MB = 1e6

export const mean = (samples) => samples.reduce((sum, sample) => sum + sample, 0) / samples.length

export function quantile(samples, fraction) {
  const sorted = samples.toSorted((a, b) => a - b)
  const at = (sorted.length - 1) * fraction
  return sorted[Math.floor(at)] * (1 - (at % 1)) + sorted[Math.ceil(at)] * (at % 1)
}

export const median = (samples) => quantile(samples, 0.5)

export const round = (value) => value.toLocaleString('en', { maximumSignificantDigits: 3 })

export function summary(samples, unit = 'ms') {
  const [low, middle, high] = [0.25, 0.5, 0.75].map((fraction) => round(quantile(samples, fraction)))
  return `${middle} ${unit} (${low} to ${high}, n=${samples.length})`
}

/** The part of a line for samples whose median should not exceed `limit`. */
export function atMost(samples, limit, unit = 'ms') {
  return { ours: summary(samples, unit), target: `${limit} ${unit}`, met: median(samples) <= limit }
}

/** The mean of independent differences. `met` is null while its confidence interval reaches across `limit`. */
export function difference(differences, unit, limit) {
  const [centre, count] = [mean(differences), differences.length]
  const variance = (mean(differences.map((value) => (value - centre) ** 2)) * count) / (count - 1)
  const margin = (T_95[count - 2] ?? T_95.at(-1)) * Math.sqrt(variance / count)
  return {
    text: `${centre < 0 ? '' : '+'}${centre.toFixed(1)} ± ${margin.toFixed(1)} ${unit} (n=${count})`,
    met: Math.abs(centre - limit) < margin ? null : centre <= limit,
  }
}

/** How many milliseconds `action` takes. */
export async function timed(action) {
  const began = now()
  await action()
  return now() - began
}
