// Imports point down this list. Folders on one line may not import each other.
const LAYERS = [
  ['desktop', 'cli'],
  ['transports', 'folders'],
  ['simulator'],
  ['controller'],
  ['scheduler', 'nodes', 'store', 'formats'],
  ['contract'],
  ['model'],
]

const folders = (names) => `^src-main/(${names.join('|')})/`
const rule = (name, from, to) => ({ name, severity: 'error', from, to })

const layerRules = LAYERS.flatMap((layer, index) =>
  layer.map((folder) =>
    rule(
      `${folder}-imports-downward`,
      { path: folders([folder]) },
      { path: '^src-main/', pathNot: folders([folder, ...LAYERS.slice(index + 1).flat()]) },
    ),
  ),
)

module.exports = {
  forbidden: [
    ...layerRules,
    rule(
      'electron-only-in-desktop',
      { pathNot: folders(['desktop']) },
      { path: '^(node_modules/)?electron(/|$)' },
    ),
    rule(
      'window-uses-only-the-contract',
      { path: '^src-renderer/' },
      { path: '^src-main/', pathNot: folders(['contract', 'model']) },
    ),
    rule('main-never-imports-the-window', { path: '^src-main/' }, { path: '^src-renderer/' }),
    rule(
      'no-io-of-its-own',
      { path: [folders(['controller', 'scheduler', 'contract', 'model']), '^src-renderer/'] },
      { dependencyTypes: ['core'] },
    ),
    // A member's command runs under the controller's account. Node.js's own modules are the paths without a dot.
    rule(
      'the-gate-reaches-no-files-or-processes',
      { path: '^src-main/cli/gate-commands.ts$' },
      {
        reachable: true,
        path: ['^[^.]+$', folders(['folders', 'transports'])],
        pathNot: '^(events|stream/consumers)$',
      },
    ),
    rule('no-cycles', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
  ],
  options: { doNotFollow: { path: 'node_modules' }, tsPreCompilationDeps: true },
}
