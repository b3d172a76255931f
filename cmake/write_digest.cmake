# Writes the source file OUTPUT, whose FUNCTION gives a digest of the sources in the file LIST.
file(STRINGS ${LIST} files ENCODING UTF-8)
set(digests "")
foreach(file ${files})
  file(SHA256 ${ROOT}/${file} digest)
  string(APPEND digests "${digest} ${file}\n")
endforeach()
string(SHA256 digest "${digests}")
file(WRITE ${OUTPUT} "namespace foothold {\nconst char* ${FUNCTION}() { return \"${digest}\"; }\n}\n")
