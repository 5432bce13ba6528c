export type Words<Group> = { [Code in keyof Group]: (params: Group[Code]) => string }
