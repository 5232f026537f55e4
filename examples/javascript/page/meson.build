foreach file : ['index.html', 'page.css', 'page.js']
  import('fs').copyfile(file)
endforeach
