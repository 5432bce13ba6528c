import vue from '@vitejs/plugin-vue'
import { defineConfig } from 'electron-vite'

export default defineConfig({
  main: {
    build: {
      // The command line runs on Node.js 20. CommonJS and one bundle make it start sooner there.
      target: 'node20',
      lib: {
        entry: {
          index: 'src-main/index.ts',
          labyard: 'src-main/cli/labyard.ts',
          gate: 'src-main/cli/gate.ts',
          station: 'src-main/cli/station.ts',
          serve: 'src-main/cli/serve.ts',
          replay: 'src-main/simulator/replay/thread.ts',
        },
        formats: ['cjs'],
      },
    },
  },
  // A sandboxed window can load only CommonJS.
  preload: { build: { lib: { entry: 'src-main/desktop/preload.ts', formats: ['cjs'] } } },
  renderer: {
    root: 'src-renderer',
    plugins: [vue()],
    define: { __VUE_OPTIONS_API__: false, __VUE_I18N_LEGACY_API__: false, __VUE_I18N_FULL_INSTALL__: false },
    build: {
      minify: true,
      chunkSizeWarningLimit: 1000,
      assetsInlineLimit: 0,
      rolldownOptions: { input: 'src-renderer/index.html' },
    },
  },
})
