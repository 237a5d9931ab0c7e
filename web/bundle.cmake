# Bundles the dashboard and builds it into pn_api. Packages and output stay in the build folder.
option(PN_DASHBOARD "Build the dashboard into the program, which needs npm" ON)
find_program(NPM npm)

set(web ${CMAKE_CURRENT_LIST_DIR})
set(work ${PROJECT_BINARY_DIR}/web)
set(bundled "")

if(PN_DASHBOARD AND NOT NPM)
  message(WARNING "There is no npm, so the program will have no dashboard. ./bootstrap fetches it.")
elseif(PN_DASHBOARD)
  file(MAKE_DIRECTORY ${work})
  add_custom_command(
    OUTPUT ${work}/installed
    COMMAND ${CMAKE_COMMAND} -E copy ${web}/package.json ${web}/package-lock.json .
    COMMAND ${NPM} ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund
    COMMAND ${CMAKE_COMMAND} -E touch installed
    DEPENDS ${web}/package-lock.json
    WORKING_DIRECTORY ${work}
    COMMENT "Fetching the dashboard's packages (-DPN_DASHBOARD=OFF does without)")

  # stage.js holds three.js, and is loaded only when a MuJoCo body is shown.
  set(bundled app.css app.js icon.svg index.html stage.js)
  list(TRANSFORM bundled PREPEND ${work}/bundle/ OUTPUT_VARIABLE outputs)
  file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS ${web}/src/*)
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=${work}/node_modules
            node_modules/@esbuild/linux-x64/bin/esbuild app=${web}/src/main.tsx
            index=${web}/src/index.html icon=${web}/src/icon.svg --loader:.html=copy
            --loader:.svg=copy --bundle --minify --splitting --format=esm --target=es2022
            --chunk-names=[name] --external:/web/* --log-level=warning --outdir=bundle
    DEPENDS ${work}/installed ${web_sources} ${web}/tsconfig.json
    WORKING_DIRECTORY ${work}
    COMMENT "Bundling the dashboard"
    VERBATIM)
endif()

pn_embed(pn_api pn_web_files ${work}/bundle ${bundled})
