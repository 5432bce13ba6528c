export type Logout = undefined
