// The types with which JavaScript uses messages.d.ts. `W` is the name of a widget's Python class.

import type { Widgets } from "./messages.js";

export type WidgetName = keyof Widgets;

/** A widget's traits by name. An untyped model has no traits or requests, so that its use fails. */
export type Traits<W extends WidgetName> = unknown extends W ? {} : Widgets[W]["traits"];
export type TraitName<W extends WidgetName> = keyof Traits<W> & string;

type Requests<W extends WidgetName> = unknown extends W ? {} : Widgets[W]["requests"];
export type RequestName<W extends WidgetName> = keyof Requests<W> & string;

/** The arguments of the request `R`, and its result. */
export type Details<W extends WidgetName, R extends RequestName<W>> = Item<Requests<W>[R], 0>;
export type Result<W extends WidgetName, R extends RequestName<W>> = Item<Requests<W>[R], 1>;
type Item<Pair, Index extends 0 | 1> = (Pair & unknown[])[Index];

/** What follows a request's name: its arguments, unless all are optional, and any bytes. */
export type Arguments<W extends WidgetName, R extends RequestName<W>> =
  {} extends Details<W, R>
    ? [details?: Details<W, R>, data?: ArrayBuffer]
    : [details: Details<W, R>, data?: ArrayBuffer];

/** A function that makes a widget's requests. It resolves to `Failure` if it catches an error. */
export type Ask<W extends WidgetName, Failure = never> = <R extends RequestName<W>>(
  action: R,
  ...rest: Arguments<W, R>
) => Promise<Result<W, R> | Failure>;

/** A link to any widget that answers the request `R` as `W` does. */
export interface Answers<W extends WidgetName, R extends RequestName<W>> {
  ask(action: R, details: Details<W, R>, data?: ArrayBuffer): Promise<Result<W, R>>;
}

/** The arguments of a request that takes none. */
export type NoDetails = Record<string, never>;

/** A trait that is an empty object until it has a value. Testing any field tells which it is. */
export type OrEmpty<T> = T | { [Field in keyof T]?: undefined };

/** A trait that holds another widget, as a string such as "IPY_MODEL_1a2b". */
export type Reference<W extends WidgetName = any> = string & { readonly to?: W };

/** The name of the widget that the trait `T` refers to. */
export type Linked<W extends WidgetName, T extends TraitName<W>> =
  Traits<W>[T] extends Reference<infer To> ? To : never;

/** The parts of an ipywidgets model that are used here. */
export interface WidgetModel<W extends WidgetName> {
  /** This is never set. It lets tsc infer `W` from a model. */
  readonly pythonClass?: W;
  get<T extends TraitName<W>>(trait: T): Traits<W>[T];
  set<T extends TraitName<W>>(trait: T, value: Traits<W>[T]): void;
  on<Names extends string>(
    names: EventNames<Names, `change:${TraitName<W>}` | "msg:custom" | "comm:close">,
    listener: (...details: any[]) => void,
  ): void;
  hasChanged(trait: TraitName<W>): boolean;
  save_changes(): void;
  send(message: object, callbacks: object, buffers?: ArrayBuffer[]): void;
  attributes: object;
  state_change: Promise<unknown>;
  widget_manager: any;
}

/** `Names` if each of its space-separated words is an `Event`, so that any other is an error. */
export type EventNames<Names extends string, Event extends string> = Names &
  ([Exclude<Words<Names>, Event>] extends [never] ? unknown : { unknown: Words<Names> });
type Words<Text> = Text extends `${infer First} ${infer Rest}` ? First | Words<Rest> : Text;
