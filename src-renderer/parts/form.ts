import type { InjectionKey } from 'vue'
import type { Action } from '../app/action'

/** Lets a form put each refusal at the field that it names, and show the rest itself. */
export const FORM: InjectionKey<{ action: Action; fields: Set<string> }> = Symbol('form')
